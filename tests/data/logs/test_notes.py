from validity.data.logs.notes import grouped


def test_notes_of_a_kind_keep_their_own_figures_and_the_rest_are_counted():
    notes = [(f"It holds {count} of the 500 items.", "a.json") for count in range(1, 6)]
    lines = grouped([*notes, (notes[0][0], "b.json")])
    assert len(lines) == 3
    assert "a.json and b.json: It holds 1 of the 500 items." in lines
    assert "2 more notes" in lines[-1]
