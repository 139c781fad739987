"""The structural network: neurons in space, joined by Eq. 1."""
