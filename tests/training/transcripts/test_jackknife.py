from corefinery.training.transcripts.jackknife import NETWORK_NAMES, Jackknife, training_utterances


def test_no_training_document_is_read_by_a_network_that_learned_from_it():
    train = {name: [name] for name in "abcde"}
    networks = [training_utterances(train, name) for name in NETWORK_NAMES]
    jackknife = Jackknife.of(networks, train)
    assert jackknife.full == list("abcde")
    assert all(name not in jackknife.held_out[name] for name in train)
