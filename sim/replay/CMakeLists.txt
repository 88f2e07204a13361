sametick_schema(recording_schema recording.fbs)

sametick_library(replay
  SOURCES
    aim_code.cpp block.cpp block_reader.cpp carry_over.cpp changes.cpp compression.cpp
    content_reading.cpp content_writing.cpp cursor.cpp diff.cpp divergence.cpp encoder.cpp focus.cpp input_columns.cpp
    playback.cpp recorded_maps.cpp recorder.cpp recording.cpp rerecord.cpp source.cpp summary.cpp
    verify.cpp witness.cpp wording.cpp
  PUBLIC sametick_script
  PRIVATE sametick_recording_schema fmt::fmt PkgConfig::xxhash PkgConfig::zstd)
