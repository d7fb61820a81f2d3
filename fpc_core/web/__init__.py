"""All JavaScript, CSS and HTML, with the bundler and the colours."""

from pathlib import Path

WEB = Path(__file__).parent
