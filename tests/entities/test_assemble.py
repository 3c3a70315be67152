import pytest

from tests.entities.marked import result_of


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("[She]{a} won. [The nurse]{a} wept. [Hale]{a} is [Ann Hale]{a}.", "Ann Hale"),
        ("[Ann Hale, who lives in Leeds]{a}, said [she]{a} won.", "Ann Hale"),
        ("[Finance Minister Tom Reed]{a} said [he]{a} won.", "Tom Reed"),
        ("[Jockey Frankie Dettori]{a} said [he]{a} won.", "Frankie Dettori"),
        ("In [December GM]{a} said [it]{a} won.", "GM"),
        ("[Ford]{a} grew. In [Michigan Ford]{a} has two plants.", "Ford"),
        ("[Texas Instruments]{a} left Texas, and [it]{a} grew.", "Texas Instruments"),
        ("[The President of the United States]{a} spoke. [Obama]{a} left.", "Obama"),
        ("We met [the bank's chief, Ken Lewis]{a}. [He]{a} left.", "Ken Lewis"),
        ("We met [the animation company Pixar]{a}. [It]{a} grew.", "Pixar"),
        ("[Mrs. Dalloway]{a} said [she]{a} won.", "Mrs. Dalloway"),
        ("[Japan's]{a} exports fell, and [it]{a} cut rates.", "Japan"),
        (
            "[The World Health Organization (WHO)]{a} said [it]{a} won.",
            "The World Health Organization",
        ),
        (
            "[The FBI]{a} came. [The FBI]{a} is [the Federal Bureau of Investigation]{a}.",
            "the Federal Bureau of Investigation",
        ),
        ("[ACME CORP]{a} BUYS MINE\n\n[Acme Corp]{a} bought a mine.", "Acme Corp"),
        ("[The man who had sold us the boat]{a} said [he]{a} won.", "The man"),
        ("We met [the president of Acme]{a}, and [he]{a} smiled.", "the president of Acme"),
        ("[Thousands of fans]{a} came, and [they]{a} sang.", "fans"),
        ("[Ann and Tom]{a} came, and [they]{a} sang.", "Ann and Tom"),
        ("[She]{a} said [she]{a} won.", None),
        ("[Someone]{a} left [their]{a} hat.", None),
        ("Prices [rose]{a}. [That]{a} hurt.", None),
    ],
)
def test_an_entity_gets_a_short_name(marked, name):
    [cluster] = result_of(marked).clusters
    assert cluster.name == name


def test_appositions_give_the_name_and_the_descriptions():
    marked = "[The buyer, Acme Corp, a toy maker]{a}, said [it]{a} won."
    pairs = [("Acme Corp", "The buyer"), ("Acme Corp", "a toy maker")]
    result = result_of(marked, appositions=pairs)
    [cluster] = result.clusters
    assert (cluster.name, cluster.semantic_class) == ("Acme Corp", "ORGANIZATION")
    assert cluster.descriptions == ("The buyer", "a toy maker")
    assert [(a.head.text, a.attribute.text) for a in result.appositions] == pairs


def test_a_coordination_does_not_take_the_description_of_its_first_member():
    marked = "[Ann and Tom]{a} came. [They]{a} met a nurse."
    [cluster] = result_of(marked, appositions=[("Ann", "a nurse")]).clusters
    assert cluster.descriptions == ()


def test_links_point_into_their_own_cluster():
    marked = "[Ann]{a} met [Tom]{b} in [Leeds]{c}. [She]{a} liked [him]{b}, so [she]{a} stayed."
    ann, tom = result_of(marked, confidences=[0.7, 0.6, 0.5]).clusters
    assert [(m.antecedent, m.confidence) for m in ann] == [(None, None), (0, 0.7), (1, 0.5)]
    assert [(m.text, m.kind) for m in tom] == [("Tom", "name"), ("him", "pronoun")]
    assert [len(cluster) for cluster in result_of(marked, singletons=True).clusters] == [3, 2, 1]
