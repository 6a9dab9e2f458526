"""Derivations: plain files of lines, each an equation that can be checked, and asked for."""
