-- The method of conjugate gradients, as a textbook has it. The
-- grids stay on the device, and the script handles the numbers.

local first, square  -- the residual's squared length, at first and now
local history        -- the logarithm of its length after each step

local function dot(a, b)
  run("dot_rows", { a = a, b = b })
  local sum = 0
  for _, row in ipairs(read("rows")) do sum = sum + row end
  return sum
end

-- dst = retain * dst + gain * src
local function blend(retain, dst, gain, src)
  run("blend", { retain = retain, dst = dst, gain = gain, src = src })
end

-- This runs again whenever a charge moves. With no voltage yet,
-- all the charge is unexplained.
function on_start()
  run("place")
  blend(0, "voltage", 0, "charge")
  blend(0, "residual", 1, "charge")
  blend(0, "heading", 1, "charge")
  first = dot("residual", "residual")
  square, history = first, { 0 }
end

local function step()
  -- Go as far along the heading as helps.
  run("apply")
  local stride = square / dot("heading", "effect")
  blend(1, "voltage", stride, "heading")
  blend(1, "residual", -stride, "effect")

  -- Turn so as not to undo any earlier step.
  local before = square
  square = dot("residual", "residual")
  blend(square / before, "heading", 1, "residual")
  history[#history + 1] = math.log(math.max(square / first, 1e-20), 10) / 2
end

function on_frame()
  local digits = control("digits", { value = 4, min = 1, max = 6 })
  -- A few steps a frame, so that there is something to watch.
  for _ = 1, control("pace", { value = 8, min = 1, max = 1000, control = "log" }) do
    if square <= first / 100 ^ digits or #history == size("history") then break end
    step()
  end

  write("history", history)
  run("paint")
  run("plot", { steps = #history - 1, digits = digits })
end
