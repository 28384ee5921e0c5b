-- The script deals the keys, and then takes the sort one step
-- at a time. Its variables last from frame to frame.

local PAUSE = 6  -- as long as this many steps
local count      -- of keys
local steps      -- the arguments of every launch, in order
local taken      -- how many of those have run
local clock      -- counts steps, with a fraction

local function deal()
  local keys = {}
  for i = 1, count do table.insert(keys, math.random(i), i - 1) end
  write("lists", keys)
  taken, clock = 0, 0
end

function on_start()
  count = control("keys", { value = 64, choices = { 8, 16, 32, 64, 128, 256 } })
  -- Each stage merges pairs of sorted blocks, by comparing keys
  -- that lie ever closer together.
  steps = {}
  local block = 2
  while block <= count do
    local gap = block // 2
    while gap >= 1 do
      steps[#steps + 1] = { row = #steps, block = block, gap = gap }
      gap = gap // 2
    end
    block = 2 * block
  end
  deal()
end

function on_frame()
  if clock >= #steps + PAUSE then deal() end
  clock = clock + control("pace", { value = 0.05, min = 0.01, max = 1, control = "log" })
  while taken < math.min(clock, #steps) do
    taken = taken + 1
    run("order", steps[taken], count)
  end

  local gaps = {}
  for i, step in ipairs(steps) do gaps[i] = step.gap end
  write("gaps", gaps)
  run("weave", { count = count, steps = #steps, shown = math.min(clock, #steps) })
end
