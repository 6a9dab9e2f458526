"""Clustering: k-means, and mixtures of Gaussians fitted by EM."""
