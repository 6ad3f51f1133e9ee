#include "platform/temporary_file.h"

#include <cstring>
#include <mutex>
#include <set>
#include <vector>

#include "platform/windows/calls.h"

// A temporary file is locked by being open: nobody else may write, rename or delete it. So all is done by its handle.
namespace posebake {
namespace {

// Ctrl-C is handled on a thread of its own while the others go on. It takes this lock for good, so that no file is made
// after it has looked, and none that it has marked for deletion replaces an old one.
struct OpenTemporaries {
  std::recursive_mutex mutex;
  std::set<HANDLE> handles;
};

OpenTemporaries& open_temporaries() {
  static auto& all = *new OpenTemporaries;  // Ctrl-C may come while the program ends
  return all;
}

void delete_on_close(HANDLE handle) {
  FILE_DISPOSITION_INFO disposition{TRUE};
  SetFileInformationByHandle(handle, FileDispositionInfo, &disposition, sizeof disposition);
}

std::error_code rename_open_file(HANDLE handle, const std::wstring& target) {
  // FILE_RENAME_INFO as Windows 10 has it, where the first field is flags.
  struct Renaming {
    DWORD flags;
    HANDLE folder;
    DWORD name_bytes;
    wchar_t name[1];
  };
  constexpr DWORD replace_if_there = 1, even_if_open = 2;
  constexpr auto rename_with_flags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);  // FileRenameInfoEx
  const size_t name_bytes = target.size() * sizeof(wchar_t);
  std::vector<char> request(sizeof(Renaming) + name_bytes);
  const auto ask = [&](FILE_INFO_BY_HANDLE_CLASS kind, DWORD flags) {
    const Renaming head{flags, nullptr, static_cast<DWORD>(name_bytes), {}};
    std::memcpy(request.data(), &head, offsetof(Renaming, name));
    std::memcpy(request.data() + offsetof(Renaming, name), target.data(), name_bytes);
    return SetFileInformationByHandle(handle, kind, request.data(), static_cast<DWORD>(request.size()));
  };
  // The first also replaces a file whose readers allow that, but only NTFS has it.
  return last_error_if(!ask(rename_with_flags, replace_if_there | even_if_open) &&
                       !ask(FileRenameInfo, replace_if_there));
}

}  // namespace

std::error_code TemporaryFile::create() {
  const std::lock_guard lock(open_temporaries().mutex);
  std::error_code problem;
  file_ = File::open(path_, File::Access::create, problem);
  if (!problem) open_temporaries().handles.insert(handle_of(file_));
  return problem;
}

TemporaryFile::~TemporaryFile() {
  if (!file_.is_open() || renamed_) return;
  const std::lock_guard lock(open_temporaries().mutex);
  delete_on_close(handle_of(file_));
  open_temporaries().handles.erase(handle_of(file_));
}

std::error_code TemporaryFile::replace(const std::filesystem::path& target) {
  const std::wstring native = native_path(target);
  // Windows would refuse too, but not every share does.
  const DWORD attributes = GetFileAttributesW(native.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0)
    return std::make_error_code(marked_read_only);
  return retrying_while_held([&] {
    const std::lock_guard lock(open_temporaries().mutex);
    const std::error_code problem = rename_open_file(handle_of(file_), native);
    renamed_ = !problem;
    if (renamed_) open_temporaries().handles.erase(handle_of(file_));
    return cause_of_denial(problem, native);
  });
}

void TemporaryFile::remove_unless_locked(const std::filesystem::path& path) { DeleteFileW(native_path(path).c_str()); }

void TemporaryFile::remove_all() {
  open_temporaries().mutex.lock();
  for (HANDLE handle : open_temporaries().handles) delete_on_close(handle);
}

}  // namespace posebake
