-- How many rounds it takes depends on the maze, so the script
-- asks after each one. Lower `rounds` to stop it half-way.

function on_frame()
  run("lay")
  for round = 1, control("rounds", { value = 20, min = 0, max = 20 }) do
    write("changes", { 0 })
    run("join")
    if read("changes")[1] == 0 then
      print("No label changed in round " .. round)
      break
    end
    run("relabel")
  end
  run("paint")
end
