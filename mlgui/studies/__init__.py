"""Many fits at once: sweeps over parameters, and bias and variance by resampling."""
