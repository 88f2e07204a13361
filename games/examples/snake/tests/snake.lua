local pen = {
  settings = { apples = 0, step_time = 0.1 },
  map = [[
    ############
    #@..a......#
    #..........#
    #..........#
    ############

    legend
    a = apple
  ]],
}

local function slither(tiles) step(3 * tiles) end

scenario("a snake moves a whole tile at a time, with no input", pen, function()
  local snake = join("Ann").entity
  step(2)
  expect(snake.position, vec(1.5, 1.5))
  step()
  expect(snake.position, vec(2.5, 1.5))
end)

scenario("an apple makes it one longer", pen, function()
  local ann = join("Ann")
  slither(2)
  expect(#ann.entity.tail, 2)
  slither(1)
  expect(ann.length, 4)
  expect(#ann.entity.tail, 3)
  expect(ann.entity.tail[3].position, vec(1.5, 1.5))
end)

scenario("a short push is kept until the next step", pen, function()
  local ann = join("Ann")
  input(ann, { move = vec(0, 1) })
  step()
  input(ann, {})
  step(2)
  expect(ann.entity.position, vec(1.5, 2.5))
end)

scenario("it cannot turn back on itself", pen, function()
  local ann = join("Ann")
  input(ann, { move = vec(-1, 0) })
  slither(2)
  expect(ann.entity.position, vec(3.5, 1.5))
end)

scenario("a wall ends it, tail and all, and it hatches again", pen, function()
  local ann = join("Ann")
  wait_for(2, function() return not ann.entity end)
  expect(#events("crash"), 1)
  expect(world.count("flesh"), 0)
  wait(1.5)
  expect(ann.length, 3)
  expect(ann.entity)
end)
