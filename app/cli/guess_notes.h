// What the command line says of Kiln's guesses, where the window has marks and buttons.
#pragma once

#include "core/plan/binding/binding.h"

namespace kiln::cli {

// "1,0.5,0", as --set takes it.
std::string numbersText(const std::vector<double>& values);

// One note that lists the numbers and pictures which nothing has set or implied, or none.
Diagnostics notesOnDefaults(const Binding& binding);

// One note with the flags that give every open question its likeliest answer, or none.
Diagnostics notesOnOffers(const Binding& binding);

}  // namespace kiln::cli
