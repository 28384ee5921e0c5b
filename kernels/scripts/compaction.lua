-- Only the device knows how many pixels were chosen. The script
-- reads that one number, and sizes the next launch by it.

function on_frame(now)
  local pixels = now.width * now.height
  run("survey")
  run("choose")

  -- Each round doubles how far back the sums reach.
  local source, reach = "marks", 1
  repeat
    run("scan", { src = source, reach = reach })
    swap("sums", "spare")
    source, reach = "sums", 2 * reach
  until reach >= pixels
  run("pack")

  -- The last sum counts them all.
  local count = read("sums", pixels - 1, 1)[1]
  print(count .. " of " .. pixels .. " pixels were chosen")
  run("spin", { count = count }, count)
  run("develop")
end
