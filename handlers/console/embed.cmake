# cmake -DFILES=NAME=PATH,... -DSHELL=PATH -DOUT=PATH -P embed.cmake: writes the definitions for assets.h.
string(REPLACE "," ";" entries "${FILES}")
set(type.css text/css)
set(type.html text/html)
set(type.js text/javascript)
set(type.svg image/svg+xml)

function(initializer result path extension hex)
    string(LENGTH "${hex}" digits)
    math(EXPR size "${digits} / 2")
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    set(${result} "{\"${path}\", \"${type${extension}}; charset=utf-8\", {\"${escaped}\", ${size}}}" PARENT_SCOPE)
endfunction()

foreach(entry IN LISTS entries)
    string(REGEX MATCH "^([^=]+)=(.+)$" entry "${entry}")
    set(name ${CMAKE_MATCH_1})
    file(READ "${CMAKE_MATCH_2}" hex HEX)
    get_filename_component(extension ${name} LAST_EXT)
    initializer(row "@ASSETS@/${name}" ${extension} "${hex}")
    string(APPEND rows "    ${row},\n")
endforeach()
string(SHA256 hash "${rows}")
string(SUBSTRING ${hash} 0 12 hash)
string(REPLACE @ASSETS@ /app/assets/${hash} rows "${rows}")

file(READ "${SHELL}" page)
string(REPLACE @ASSETS@ /app/assets/${hash} page "${page}")
string(HEX "${page}" hex)
initializer(shell / .html ${hex})

file(WRITE "${OUT}" "#include \"handlers/console/assets.h\"\n\nconst console_asset console_shell = ${shell};\n\n"
    "const console_asset console_assets[] = {\n${rows}    {0},\n};\n")
