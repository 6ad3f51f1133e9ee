#pragma once

// What signals.cpp shares with each system's own.
namespace posebake {

// Has Ctrl-C and the like call `TemporaryFile::remove_all`, and a crash `on_crash`, before the program ends as it would
// have.
void catch_fatal_events();

// A stack overflow leaves a handler no room on the thread's own stack.
void reserve_stack_for_handler();

// Removes the temporary files. If the thread has a CrashNote, it prints that and ends the program.
void on_crash();

}  // namespace posebake
