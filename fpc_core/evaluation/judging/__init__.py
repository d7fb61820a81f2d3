"""Out-of-fold scores become metrics, a verdict and a threshold."""
