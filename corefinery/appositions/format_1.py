"""The features of the bundled forests, in their order. Those files do not hold the names.

Never add to these lists or reorder them. A forest that is trained again stores its own.
"""

WRITTEN_PHRASES = (
    "first#", "last#", "head#", "previous#", "before_previous#", "next#", "after_next#",
    "first_relation#", "head_relation#", "head_entity#", "left_piece#", "right_piece#", "is_right",
    "length", "before_head", "after_head", "pieces", "left_piece_bond", "right_piece_bond",
    "governor_distance", "cut_left", "cut_right", "starts_in_name", "ends_in_name", "capitalised",
    "digits", "commas", "breaks", "brackets", "quotes", "conjunctions", "prepositions",
    "finite_verbs", "relatives", "own_appos", "own_conj", "own_case", "own_cop", "own_nsubj",
)  # fmt: skip

WRITTEN_PAIRS = (
    "gap_first#", "gap_last#", "previous#", "next#", "after_next#", "left_piece#", "right_piece#",
    "left_last#", "left_first#", "left_head#", "left_head_relation#", "left_head_entity#",
    "left_category#", "right_last#", "right_first#", "right_head#", "right_head_relation#",
    "right_head_entity#", "right_category#", "gap_length", "both_whole", "right_on_left",
    "appos_arc", "left_on_right", "siblings", "numbers_agree", "inside_name", "tokens_before",
    "tokens_after", "commas_before", "commas_after", "conjunctions_after", "closed_alike",
    "next_starts_alike", "starts_alike", "years", "verbs_before", "verbs_after", "sentence_digits",
    "sentence_capitals", "abbreviates", "same_head", "same_start", "length_ratio",
    "left_describes_right", "right_describes_left", "classes_agree", "categories_agree", "names",
    "names_agree", "left_length", "left_before_head", "left_after_head", "left_pieces",
    "left_capitalised", "left_digits", "left_commas", "left_quotes", "left_conjunctions",
    "left_finite_verbs", "left_own_appos", "left_own_conj", "left_whole", "left_whole_margin",
    "left_sightings", "right_length", "right_before_head", "right_after_head", "right_pieces",
    "right_capitalised", "right_digits", "right_commas", "right_quotes", "right_conjunctions",
    "right_finite_verbs", "right_own_appos", "right_own_conj", "right_whole", "right_whole_margin",
    "right_sightings",
)  # fmt: skip
