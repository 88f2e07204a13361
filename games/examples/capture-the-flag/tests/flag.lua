local lane = [[
  ###########
  #R.r...b.B#
  #.........#
  ###########

  legend
  R = flag team=red
  B = flag team=blue
  r = spawn team=red
  b = spawn team=blue
]]

scenario("bringing their flag home scores", { map = lane }, function()
  local ann = join("Ann")
  expect(ann.team, "blue")
  input(ann, { move = vec(-1, 0) })
  wait_for(2, function() return ann.entity.flag end)
  input(ann, { move = vec(1, 0) })
  wait(2)
  expect(match.blue, 1)
  expect(ann.captures, 1)
end)

scenario("a runner who is hit drops the flag", { map = lane }, function()
  local ann = join("Ann", { at = vec(1.5, 1.5) })
  local flag = wait_for(1, function() return ann.entity.flag end)
  ann.entity.position = vec(5.5, 2.5)
  local bob = join("Bob", { at = vec(2.5, 2.5) })
  input(bob, { aim = vec(1, 0), tap = "throw" })
  wait(0.5)
  expect(ann.entity, nil)
  expect(flag.position, vec(5.5, 2.5))
  expect(flag.visible)
end)
