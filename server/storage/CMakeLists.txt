# The data folder, the thread that writes recordings, and recovery after a crash.
sametick_library(storage
  SOURCES crash_note.cpp crash_recovery.cpp data_folder.cpp disk.cpp disk_file.cpp disk_writer.cpp
    folder_storage.cpp recording_persistence.cpp room_recording.cpp unsaved_files.cpp
  PUBLIC sametick_config sametick_replay Threads::Threads
  PRIVATE fmt::fmt)
