"""The default resolver: a learned mention detector and a boosted mention ranker.

A first pass (`drafting`) chooses mentions, and with cheap features drafts clusters and a shortlist
of antecedents. A second pass (`reranking`) scores the shortlist with everything known, the draft
clusters included. All that is learned from labels and becomes a feature belongs to the first pass,
which training cross-fits by document.
"""
