"""What only precision or speed needs: caches, centred bases, and help for a stalled solve."""
