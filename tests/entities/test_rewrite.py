import pytest

from corefinery.formats.readers.plain import parse_brackets
from tests.entities.marked import result_of

ANN = "[Ann Hale]{a} came home. "
FIRM = "[The company]{a} grew. "
MEN = "[The men]{a} came home. "


@pytest.mark.parametrize(
    ("context", "sentence", "expected"),
    [
        (ANN, "[She]{a} lost [her]{a} key.", "Ann Hale lost Ann Hale's key."),
        (ANN, "Tom gave [her]{a} a key.", "Tom gave Ann Hale a key."),
        (ANN, "Tom thanked [her]{a}.", "Tom thanked Ann Hale."),
        (ANN, "The key is [hers]{a}.", "The key is Ann Hale's."),
        (ANN, "It’s [her]{a} key.", "It’s Ann Hale’s key."),
        (ANN, "[She]{a} hurt [herself]{a}.", "Ann Hale hurt herself."),
        (ANN, "[She]{a}'s tired.", "Ann Hale is tired."),
        (ANN, "[She]{a}'s already bought a car.", "Ann Hale has already bought a car."),
        (ANN, "[She]{a}'s moved to Leeds.", "Ann Hale has moved to Leeds."),
        (ANN, "[She]{a}'s stuck in traffic.", "Ann Hale is stuck in traffic."),
        (ANN, "[She]{a}'s not working.", "Ann Hale is not working."),
        (ANN, "[She]{a}'s finished.", "Ann Hale's finished."),
        (ANN, "[She]{a}'d put it away.", "Ann Hale'd put it away."),
        (ANN, "Tom asked Bob to help [her]{a}.", "Tom asked Bob to help Ann Hale."),
        (ANN, "[She]{a} asked Tom to help [her]{a}.", "Ann Hale asked Tom to help Ann Hale."),
        (FIRM, "[It]{a} is likely to grow.", "The company is likely to grow."),
        (FIRM, "[It]{a} appears to be healthy.", "The company appears to be healthy."),
        (FIRM, "[It]{a} said that sales rose.", "The company said that sales rose."),
        (FIRM, "[It]{a} is confident that we won.", "The company is confident that we won."),
        ("There is [much poverty]{a}. ", "[It]{a} is falling.", "The poverty is falling."),
        (
            "[Canada]{a} grew. [Investment Canada]{a} met. ",
            "[Canada]{a} spent [its]{a} cash.",
            "Canada spent Canada's cash.",
        ),
        ("[About 500 miners]{a} struck. ", "[They]{a} won.", "The miners won."),
        (ANN, "[She]{a}'d been ill.", "Ann Hale had been ill."),
        (ANN, "[She]{a}'d like tea.", "Ann Hale would like tea."),
        (ANN, "[She]{a}'ll stay, won't [she]{a}?", "Ann Hale will stay, won't she?"),
        (ANN, "[She]{a} lives on [her]{a} own.", "Ann Hale lives on her own."),
        (ANN, "[She]{a} has [her]{a} own car.", "Ann Hale has Ann Hale's own car."),
        (ANN, "I SAW [HER]{a} THERE.", "I SAW ANN HALE THERE."),
        (ANN, '"[I]{a} won," [she]{a} said.', '"I won," Ann Hale said.'),
        (MEN, "We saw [their]{a} boat.", "We saw the men's boat."),
        (MEN, "[They]{a}'re tired.", "The men are tired."),
        (MEN, "[They]{a} work here.", "The men work here."),
        (FIRM, "Now [it]{a} needs staff.", "Now the company needs staff."),
        (FIRM, "[They]{a}'re hiring.", "The company is hiring."),
        (FIRM, "[They]{a}'ve hired us.", "The company has hired us."),
        (FIRM, "[They]{a} were late.", "The company was late."),
        (FIRM, "[They]{a} don't pay well.", "The company doesn't pay well."),
        (FIRM, "[They]{a} buy pumps and carry them.", "The company buys pumps and carries them."),
        (FIRM, "[They]{a} can buy and sell.", "The company can buy and sell."),
        (FIRM, "[They]{a} hired us.", "The company hired us."),
        (FIRM, "Are [they]{a} hiring?", "Is the company hiring?"),
        ("[The pilots]{a} struck. ", "We met [their]{a} leader.", "We met the pilots' leader."),
        ("[James]{a} came. ", "We saw [his]{a} boat.", "We saw James's boat."),
        ("[A tall man]{a} came. ", "Then [he]{a} left.", "Then the tall man left."),
        ("We met [three nurses]{a}. ", "[They]{a} left.", "The three nurses left."),
        ("[Nurses]{a} came. ", "Both of [them]{a} left.", "Both of the nurses left."),
        ("[Ann and Tom]{a} came. ", "[They]{a} are here.", "Ann and Tom are here."),
        ("[Acme Inc.]{a} grew. ", "We bought [it]{a}.", "We bought Acme Inc."),
        ("[The head of the school]{a} came. ", "I took [her]{a} hat.", "I took the head's hat."),
        ("[Ann\r\n   Hale]{a} came. ", "[She]{a} left.", "Ann Hale left."),
        ("[My mother]{a} came. ", "Then [she]{a} left.", "Then my mother left."),
    ],
)
def test_pronouns_are_replaced_grammatically(context, sentence, expected):
    assert result_of(context + sentence).rewrite() == parse_brackets(context)[0] + expected


@pytest.mark.parametrize(
    "marked",
    [
        "[She]{a} said that [she]{a} had lost [her]{a} key.",
        "[No pilot]{a} lost [his]{a} job.",
        "[Everyone]{a} brought [their]{a} lunch.",
        "[A student]{a} may leave when [he]{a} or [she]{a} likes.",
        "[She]{a} is [Ann Hale]{a}.",
        "[Mr. Hale]{a} said that [she]{a} had won.",
        "[The shares]{a} fell, and [it]{a} closed lower.",
        "Prices [rose]{a} again. [It]{a} surprised nobody.",
        '"[My mother]{a} is ill," said Tom. Later [she]{a} recovered.',
        "[About 54,000 people]{a} are employed by Opel, about 25,000 of [them]{a} in Germany.",
        "[Ann Hale]{a} came. We told [her]{a} (Hale) to wait.",
        "[Acme]{a} grew. [It]{a} appears that nobody noticed.",
        "[Acme]{a} fell when [it]{a} emerged that the chief had left.",
        "[Acme]{a} fell. [It]{a} turned out that the chief had left.",
        "[Acme]{a} fell. [It]{a} was not clear whether the chief had left.",
        "[Acme]{a} fell. [It]{a} is hard for the staff to say why.",
        "[Acme]{a} made [it]{a} clear that the chief had left.",
        "[Tom Reed]{a} relieved Bob Hale of [his]{a} duties.",
        "[Tom Reed]{a} described [him]{a} as a friend.",
        "[Tom Reed]{a} sent flowers and described [him]{a} as a friend.",
        "[The queen]{a} came. We bowed to [Her]{a} Majesty.",
    ],
)
def test_pronouns_stay_where_no_name_fits(marked):
    result = result_of(marked)
    assert result.clusters
    assert result.rewrite() == result.text


def test_a_pronoun_may_come_before_its_name():
    result = result_of("Before [she]{a} left, [Ann Hale]{a} rang.")
    assert result.rewrite() == "Before Ann Hale left, Ann Hale rang."


def test_a_pronoun_inside_a_name_is_replaced_too():
    marked = "[Ann Hale]{a} sold [[her]{a} firm]{b}. [Its]{b} staff left."
    result = result_of(marked, confidences=[0.6, 0.9])
    assert result.rewrite() == "Ann Hale sold Ann Hale's firm. Ann Hale's firm's staff left."
    assert [edit.confidence for edit in result.edits()] == [0.6, 0.54]


def test_names_that_contain_each_other_do_not_loop():
    result = result_of("[[His]{b} wife]{a} met [[her]{a} husband]{b}. [She]{a} smiled.")
    assert result.rewrite().endswith("Her husband's wife smiled.")


def test_confidence_falls_with_each_link_from_the_name():
    marked = "[Ann Hale]{a} came. [She]{a} sat. [She]{a} read. [Hale]{a} rose. [She]{a} left."
    result = result_of(marked, confidences=[0.4, 0.9, 0.3, 0.8])
    assert [edit.confidence for edit in result.edits()] == [0.4, round(0.9 * 0.4**0.25, 4), 0.8]
    assert result.rewrite(0.75) == "Ann Hale came. She sat. She read. Hale rose. Ann Hale left."


def test_a_verb_is_withheld_with_its_pronoun():
    result = result_of(FIRM + "[They]{a}'re hiring.", confidences=[0.4])
    assert len(result.edits(0.4)) == 2
    assert result.rewrite(0.5) == result.text


def test_a_pronoun_that_the_others_contradict_stays():
    result = result_of("[Tom]{a} said [he]{a} liked [his]{a} job. [It]{a} paid well.")
    assert result.rewrite() == "Tom said Tom liked Tom's job. It paid well."


def test_a_wrong_merge_does_not_rename_the_other_person():
    marked = "[Ann Hale]{a} came. [Hale]{a} sat. [Eva Novak]{a} rang. [She]{a} was late."
    result = result_of(marked)
    assert result.clusters[0].name == "Ann Hale"
    assert result.rewrite().endswith("Eva Novak was late.")


def test_a_pronoun_takes_its_description_where_the_name_behind_that_is_doubtful():
    marked = "[Toyota]{a} grew. [The firm]{a} said [it]{a} was rich."
    assert result_of(marked, confidences=[0.9, 0.9]).edits()[0].text == "Toyota"
    [edit] = result_of(marked, confidences=[0.3, 0.9]).edits()
    assert (edit.text, edit.confidence) == ("the firm", 0.9)
