"""Many fits of one algorithm: cross-validation, sweeps and resampling."""
