compare { fields = { "coins", "position" } }

expectation("both have joined", { tick = 2 }, function() expect(#world.players(), 2) end)
expectation("nobody pings", function() return #events("ping") == 0 end)
