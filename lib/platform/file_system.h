#pragma once

#include <filesystem>
#include <string>
#include <system_error>

// Use these in place of std::filesystem's operations, which on Windows fail on long paths and on shares.
namespace posebake {

// Each follows links, and is false if the system will not say.
bool path_exists(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
bool is_regular(const std::filesystem::path& path);

std::filesystem::path working_folder();
std::filesystem::path absolute_path(const std::filesystem::path& path);

// Absolute, with every link followed. It need not be there.
std::filesystem::path real_path(const std::filesystem::path& path);

// Equal for two names that the system takes for one: on Windows, whatever their letter case.
std::string comparable_name(std::string name);

// Whether a path is the folder or is below it, by their spelling alone.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

// The rest is for this folder's own use, since only RunFiles may consent to a change.

// Throws an Error if this system would not keep a file under that name. `role` is as in Output.
void refuse_unfit_name(const std::filesystem::path& path, const char* role);

std::error_code make_folders(const std::filesystem::path& folder);

// False if nothing was there.
bool remove_file(const std::filesystem::path& path, std::error_code& problem);

// Makes the names in a folder outlast a power cut, where that takes a step of its own and can be done.
void sync_folder(const std::filesystem::path& folder);

}  // namespace posebake
