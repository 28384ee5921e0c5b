-- One function makes both transforms, out of one kernel.

-- Transforms `source` into "waves": every row, and then every
-- column. `turn` is -1 on the way there, and 1 on the way back.
local function transform(source, side, turn)
  for _, strides in ipairs({ { 1, side }, { side, 1 } }) do
    local done = 1
    while done < side do
      run("butterfly", { src = source, strides = strides, done = done, turn = turn }, { side // 2, side })
      swap("waves", "spare")
      source, done = "waves", 2 * done
    end
  end
end

function on_frame()
  local side = size("square")
  -- In waves across the square.
  local cutoff = control("cutoff", { value = 36.0, min = 1, max = 180, control = "log" })

  run("crop")
  transform("square", side, -1)
  swap("waves", "spectrum")
  run("cut", { cutoff = cutoff })
  transform("waves", side, 1)
  run("paint", { cutoff = cutoff })
end
