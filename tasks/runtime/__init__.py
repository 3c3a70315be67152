"""What stages run on: the session, the cache, the cluster, fault handling and reporting."""
