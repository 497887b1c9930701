"""An operator's answers on betting and refusals."""
