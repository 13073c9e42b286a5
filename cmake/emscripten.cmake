# The options of our two WebAssembly programs: the demo, and the replay of the golden scenes.

# With JavaScript's exceptions, every call that might throw would leave WebAssembly and come back.
add_compile_options(-fwasm-exceptions -msimd128)
# Above -O1 the link runs Binaryen, of which conda-forge's is too old for its Emscripten.
add_link_options(-fwasm-exceptions -O1 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
