"""The neural resolvers: one small network over a transformer's token vectors.

The transformer is either a large frozen one (`accurate`), or a small student that was trained
together with the network (`fast`).
"""
