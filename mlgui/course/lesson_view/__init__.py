"""The Course panel: the list of topics, and a lesson's pages beside the live scene."""
