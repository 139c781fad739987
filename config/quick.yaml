# A first result in about half a minute.
radius: [3, 5]
