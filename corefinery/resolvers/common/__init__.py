"""What the resolvers share: features, candidate pairs, decoding and tuning."""
