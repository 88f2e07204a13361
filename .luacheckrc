std = "lua54"
max_line_length = 100
read_globals = { "game", "vec", "world" }
globals = { "match" }

files["**/tests/**/*.lua"].read_globals = {
  "choose", "events", "expect", "input", "invariant", "join", "lag", "leave", "pick", "scenario",
  "screen", "step", "wait", "wait_for",
}
files["**/tests/**/*.expect.lua"].read_globals = { "compare", "expectation" }

-- Annotations define the API's globals, with functions that have no bodies.
files["games/annotations"] = {
  globals = {
    "choose", "compare", "events", "expect", "expectation", "game", "input", "invariant", "join",
    "lag", "leave", "pick", "scenario", "screen", "step", "vec", "wait", "wait_for", "world",
  },
  unused = false,
  unused_args = false,
}
