compare { fields = { "frags", "deaths" }, events = { "frag", "round_over" } }

expectation("blue wins", function() expect(events("round_over")[1].winner, "blue") end)
