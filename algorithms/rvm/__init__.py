"""The relevance vector machine: a Bayesian kernel model that prunes its own weights."""
