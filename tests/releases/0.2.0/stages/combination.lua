local combination = {"Red", "Green", "Blue"}
local pressed = 0
local opened_at ---@type number?

---@param name string
function on_enter(name, ball)
  if opened_at or name == combination[pressed] then return end
  pressed = name == combination[pressed + 1] and pressed + 1 or name == combination[1] and 1 or 0
  if pressed == #combination then
    opened_at = stage.time()
    ball:add_score(10)
    ball:signal("unlocked")
  end
end

---@param time number
function on_step(time)
  for place, colour in ipairs(combination) do
    stage.scale(colour .. "Lamp", place <= pressed and 0.4 or 1)
  end
  stage.turn("Gem", 0, 0, 120 * time)
  if opened_at then
    local share = math.min((time - opened_at) / 2, 1)
    stage.turn("Bridge", 0, 0, 45 * (1 - math.cos(share * math.pi)))
  end
end
