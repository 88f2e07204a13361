std = "lua54"
max_line_length = 100
read_globals = { "game", "vec", "world" }
globals = { "match" }

files["**/tests/**/*.lua"].read_globals = {
  "choose", "events", "expect", "input", "join", "leave", "scenario", "step", "wait", "wait_for",
}
files["**/tests/**/*.expect.lua"].read_globals = { "compare", "expectation" }
