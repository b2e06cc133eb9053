"""How large a study must be to show what is claimed, from guesses or from a pilot.

prospect = guessed(Target("lead", 0.05), Guess(rate=0.7, systems=3))
advice = advise([prospect], Terms(runs=3))
advice.best.design.items, advice.best.power, advice.shows, advice.assumed
"""
