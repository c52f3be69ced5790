"""The algorithms, in numpy alone. Read kmeans.py and gmm.py first, then loop.py."""
