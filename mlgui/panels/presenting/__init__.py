"""Presenter mode: the headline, sliders, views and pen that a class sees."""
