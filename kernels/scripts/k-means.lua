-- Lloyd's algorithm. Lower `turns` to see the centres on their
-- way.

function on_frame()
  local k = control("colors", { value = 7, min = 2, max = 16 })
  local most = control("turns", { value = 200, min = 1, max = 200, control = "log" })
  local _, rows = size("samples")

  -- The centres start in a row, from dark brown to cream.
  local centres = {}
  for i = 1, k do
    local t = (i - 0.5) / k
    centres[i] = { 255 * t ^ 0.5, 255 * t ^ 1.5, 255 * t ^ 3, 0 }
  end
  write("centres", centres)
  run("sample")

  local turns, moved = 0, k
  while moved > 0 and turns < most do
    write("moved", { 0 })
    run("assign", { k = k })
    run("add_rows", {}, { k, rows })
    run("move", {}, k)
    turns, moved = turns + 1, read("moved")[1]
  end
  print(moved .. " centres moved in turn " .. turns)

  run("scatter")
  run("paint", { k = k })
end
