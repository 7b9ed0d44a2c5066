-- Plays match.lua's frames with rollbacks, prints each input, and learns the match.
local sparring, given = require "sparring", dofile "match.lua"
local function read(name) return assert(io.open(name, "rb")):read "*a" end
assert(select(2, sparring.open(read "ghost.flat":sub(1, -9))):find "damaged")
assert(select(2, sparring.open(read "other.flat")):find "another game")
local ghost = assert(sparring.open(read "ghost.flat"))
local player = ghost:player {seed = 5, counter = 60, reaction = 2, slips = 10, even = true}
local match, input, packed = sparring.match(77, 1), {}, assert(io.open("given.frames", "wb"))
for number, frame in ipairs(given) do
  match:add(frame, {buttons = input.buttons, axes = input.axes})
  packed:write(sparring.pack(frame))
  if number % 50 == 0 then
    local saved = player:save()
    match:add(given[1], player:play(given[1]))
    match:truncate(number)
    player:restore(saved)
    collectgarbage()
  end
  input = player:play(frame)
  print(input.bits, input.axes.stick_x)
end
packed:close()
local file = assert(io.open("learned.flat", "wb"))
file:write(assert(ghost:learn(match, "Zoë")))
file:close()
