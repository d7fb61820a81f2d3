"""The live view: numbers for every stop of the two sliders, and the page that draws them."""
