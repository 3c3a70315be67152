"""The ranker: a learned mention detector and a coarse-to-fine mention-ranking model.

`RankerResolver.resolve` shows the steps. The first pass is `detection`, which finds the mentions,
and `screening`, which shortlists antecedents by cheap features. The second pass, `reranking`,
scores the shortlist by all features. Whatever is learned from labels and then becomes a feature
belongs to the first pass, which training cross-fits by document.

To add a feature, add a named column where its kind is computed, and train:

    of a pair                         common/pair_features.py
    of a mention                      common/mention_features.py, for the detector; list it in
                                      reranking.py for the reranker too
    of the antecedent's entity        reranking.py
    of a span's edges                 extents.py
    of the words around a mention     lexical.py

Stored models select their features by name, so a new one leaves their answers as they are. For the
same reason, a feature that is to be computed differently needs a new name.
"""
