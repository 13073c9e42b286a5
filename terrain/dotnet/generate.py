"""generate.py OUTPUT: writes the C headers' enums, structs and functions as C#.

Each function becomes a method of `Native` that pins its arguments, keeps its handles alive and
throws its errors, so that the classes in src/ need no pointers. Anything in the headers that is not
understood stops the build.
"""

import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[1] / "include" / "terrain" / "c"

SCALARS = {"void": "void", "char": "byte", "bool": "byte", "float": "float", "double": "double",
           "int8_t": "Status", "uint8_t": "byte", "int32_t": "int", "uint32_t": "uint",
           "int64_t": "long", "uint64_t": "ulong", "size_t": "nuint", "TerrainStatus": "int",
           "TerrainMisses": "long", "TerrainType": "SampleType", "TerrainTileSource": "IntPtr"}

# A type loses its "Terrain", unless the rest is vague, or is a name in .NET, Unity or Godot.
RENAMED = {"TerrainMap": "TerrainMap", "TerrainPlane": "TerrainPlane", "TerrainRect": "GridRect",
           "TerrainTransform": "CoordinateTransform", "TerrainAllocator": "TerrainAllocator"}

# These are full of pointers. src/ has the public type for each, and here they are `Native...`.
INTERNAL = {"TerrainBatchOptions", "TerrainCastOptions", "TerrainEnvironment", "TerrainError",
            "TerrainGeoreference", "TerrainInput", "TerrainLoadOptions", "TerrainMesh",
            "TerrainOutput", "TerrainRoute", "TerrainStreamingStatus"}
HOLDING_PROPS = {"TerrainCastOptions": "CastOptions", "TerrainEnvironment": "TerrainEnvironment"}

# By each enum's first constant: its name, its size, and the prefix that its constants lose.
ENUMS = {"OK": ("Status", "sbyte", "ERROR_"),
         "U16": ("SampleType", "int", ""),
         "DIAGONAL_MAIN": ("Diagonal", "int", "DIAGONAL_"),
         "UP_Z": ("UpAxis", "int", "UP_"),
         "UNITS_UNIFORM": ("Units", "int", "UNITS_"),
         "RAW_U8": ("RawType", "int", "RAW_"),
         "ENCODING_TERRAIN_RGB": ("HeightEncoding", "int", "ENCODING_"),
         "CHANNEL_R": ("ImageChannel", "int", "CHANNEL_"),
         "MESH_OBJ": ("MeshFormat", "int", "MESH_"),
         "AXIS_X": ("WorldAxis", "int", "AXIS_"),
         "GROUND_CLOSEST": ("GroundMode", "int", "GROUND_"),
         "AIRBORNE": ("Stance", "byte", ""),
         "CUT_NONE": ("Cut", "byte", "CUT_"),
         "SCAN_HEADING": ("ScanFrame", "int", "SCAN_"),
         "BALL_FLYING": ("BallPhase", "byte", "BALL_"),
         "NEITHER_END": ("RouteEnd", "byte", ""),
         "MEMBER_IDLE": ("MemberActivity", "byte", "MEMBER_"),
         "PROP_BOX": ("PropShape", "int", "PROP_"),
         "VIEW_HIDDEN": ("Seen", "byte", "VIEW_")}

# Public fields that are integers in C and mean something narrower.
FIELD_TYPES = {"diagonal": "Diagonal", "up": "UpAxis", "units": "Units", "mode": "GroundMode",
               "stance": "Stance", "phase": "BallPhase", "activity": "MemberActivity",
               "at_fault": "RouteEnd", "shape": "PropShape"}
FLAGS = {"has_nodata", "border_is_wall", "underground", "use_thread", "merge"}
PRIVATE_FIELDS = {"size", "reserved", "memory", "bytes", "plane_count", "material_count", "goal"}

# Calls of a few nanoseconds, for which telling the garbage collector would be much of the time.
BRIEF = {"terrain_height_at", "terrain_height_at_f", "terrain_surface_at", "terrain_surface_at_f"}
# Arguments that are read as well as written.
UPDATED = {"state", "states", "members", "inputs", "next", "dirty_count", "xs", "ys", "mask"}
# Arguments and settings that a query refuses if they are negative.
NOT_NEGATIVE = {"radius", "duration", "dt", "speed", "gravity", "curvature", "max_distance",
                "target_height"}

TOKEN = re.compile(r"""(?P<comment>(?:^///.*\n)*) (?:
    ^enum\ \{(?P<constants>[^}]*)\}; |
    ^typedef\ struct\ (?P<struct>\w+)\ \{(?P<fields>(?s:.*?))^\}\ \w+; |
    ^typedef\ struct\ (?P<handle>\w+)\ \w+; |
    ^TERRAIN_API\ (?P<result>[\w *]+?)\s(?P<function>terrain_\w+)\((?P<parameters>[^)]*)\);)""",
                   re.M | re.X)
DECLARATOR = re.compile(r"(const )?(\w+)(\**) (\w+)(?:\[(\d+)\])?")


@dataclass(frozen=True)
class Variable:
    is_const: bool
    type: str
    stars: int
    name: str
    length: int
    comment: str = ""

    @staticmethod
    def parse(text, comment=""):
        found = DECLARATOR.fullmatch(" ".join(text.split()))
        if found is None:
            sys.exit(f"generate.py does not understand the declaration '{text}'")
        const, type_name, stars, name, length = found.groups()
        return Variable(bool(const), type_name, len(stars), name, int(length or 0), comment)


def pascal(name):
    return "".join(word.capitalize() for word in name.split("_"))


def is_result(c_name):
    """Whether a struct with a status is filled in by a query, and not kept by the caller."""
    return c_name not in INTERNAL and not c_name.endswith(("State", "Member"))


def summary(comment, indent=""):
    text = " ".join(comment.replace("///<", "").replace("///", "").split())
    text = re.sub(r"One of the TERRAIN_\w+ constants\.", "", text).strip()  # Its type says so.
    return [f"{indent}/// <summary>{escape(text, False)}</summary>"] if text else []


def fields_in(body):
    comment = ""
    for line in body.splitlines():
        code, _, remark = line.partition("//")
        comment += "//" + remark if remark.startswith("/") else ""
        if callback := re.search(r"\(\*(\w+)\)", code):
            yield Variable(False, "TerrainTileSource", 0, callback[1], 0, comment)
        elif code.strip():
            first, *others = code.strip().removesuffix(";").split(", ")
            variable = Variable.parse(first, comment)
            yield variable
            yield from (Variable.parse(f"{variable.type} {name}", comment) for name in others)
        comment = "" if code.strip() else comment


class Interface:
    def __init__(self):
        text = "".join(path.read_text("utf-8") for path in sorted(HEADERS.glob("*.h")))
        self.tokens = list(TOKEN.finditer(text))
        self.handles = {token["handle"] for token in self.tokens if token["handle"]}
        self.structs = {token["struct"]: list(fields_in(token["fields"]))
                        for token in self.tokens if token["struct"]}
        self.functions = {token["function"]: token for token in self.tokens if token["function"]}
        if len(self.functions) != len(re.findall(r"^TERRAIN_API ", text, re.M)):
            sys.exit("generate.py does not understand every function")

    def is_sized(self, name):
        return name in self.structs and self.structs[name][0].name == "size"

    def type_name(self, name):
        if name in SCALARS:
            return SCALARS[name]
        if name not in self.structs and name not in self.handles:
            sys.exit(f"generate.py does not know the type {name}")
        short = name.removeprefix("Terrain")
        return "Native" + short if name in INTERNAL else RENAMED.get(name, short)

    def raw_type(self, variable):
        """As the C function or struct has it. A handle's pointer is an IntPtr."""
        if variable.type in self.handles:
            return "IntPtr" + "*" * (variable.stars - 1)
        return self.type_name(variable.type) + "*" * variable.stars

    # Enums

    def enum(self, token):
        constants = re.findall(r"TERRAIN_(\w+)( = [-\w]+)?,?(?: *(///<.*))?", token["constants"])
        if len(constants) == 1:
            return []  # Another name for a number, such as TERRAIN_UNSET.
        if constants[0][0] not in ENUMS:
            sys.exit(f"add TERRAIN_{constants[0][0]} to ENUMS in terrain/dotnet/generate.py")
        name, size, prefix = ENUMS[constants[0][0]]
        lines = [*summary(token["comment"]), f"public enum {name} : {size} {{"]
        for constant, value, comment in constants:
            lines += [*summary(comment, "  "), f"  {pascal(constant.removeprefix(prefix))}{value},"]
        return [*lines, "}"]

    # Structs

    def field(self, owner, field):
        raw, name = self.raw_type(field), field.name
        if field.length and field.type in self.structs:
            return [f"  public {raw} {', '.join('ABC'[:field.length])};"]
        if field.length and raw == "nuint":  # A fixed buffer cannot hold these.
            return [f"  internal nuint {', '.join(name + '_' * i for i in range(field.length))};"]
        if field.length:
            return [f"  internal fixed {raw} {name}[{field.length}];"]
        if owner not in INTERNAL and name == "context":  # The caller's own, for its callbacks.
            return ["  public IntPtr Context;"]
        if owner in INTERNAL or field.stars or name in PRIVATE_FIELDS:
            return [f"  internal {raw} @{name};"]
        if name == "status" and is_result(owner):
            return ["  private Status status;",
                    "  /// <summary>Why there is no answer. Invalid if nothing has filled this in.</summary>",
                    "  public Status Status { readonly get => status == Status.Ok && Arrays.IsBlank(this) "
                    "? Status.Invalid : status; set => status = value; }"]
        is_flag = field.type == "bool" or name in FLAGS
        raw = FIELD_TYPES.get(name, raw)
        if not is_flag and not self.is_sized(owner):
            return [*summary(field.comment, "  "), f"  public {raw} {pascal(name)};"]
        whole, before = ("OrDefaults", "this = OrDefaults; ") if self.is_sized(owner) else ("this", "")
        kind, test, value = ("bool", " != 0", f"({raw})(value ? 1 : 0)") if is_flag else (raw, "", "value")
        return [f"  private {raw} @{name};", *summary(field.comment, "  "),
                f"  public {kind} {pascal(name)} {{ readonly get => {whole}.@{name}{test}; "
                f"set {{ {before}@{name} = {value}; }} }}"]

    def defaults(self, c_name):
        """C# makes a struct of zeros, so a size of zero stands for the library's defaults."""
        name = self.type_name(c_name)
        initialiser = next(function for function, token in self.functions.items()
                           if "_init_" in function and token["parameters"].startswith(c_name + "*"))
        return [f"  internal readonly {name} OrDefaults => size == 0 ? Defaults() : this;",
                f"  private static {name} Defaults() {{",
                f"    Native.{initialiser}(out {name} made, sizeof({name}));",
                "    return made;", "  }"]

    def value_members(self, c_name):
        """A struct that is only its numbers can be constructed, compared and printed."""
        name, fields = self.type_name(c_name), self.structs[c_name]
        own = [pascal(field.name) for field in fields]
        given = [word[0].lower() + word[1:] for word in own]
        typed = ", ".join(f"{self.raw_type(field)} {word}" for field, word in zip(fields, given))
        same = " && ".join(f"a.{word} == b.{word}" for word in own)
        return [f"  public {name}({typed}) => ({', '.join(own)}) = ({', '.join(given)});",
                f"  public static bool operator ==({name} a, {name} b) => {same};",
                f"  public static bool operator !=({name} a, {name} b) => !(a == b);",
                f"  public readonly bool Equals({name} other) => this == other;",
                f"  public override readonly bool Equals(object? other) => other is {name} it && this == it;",
                f"  public override readonly int GetHashCode() => HashCode.Combine({', '.join(own)});",
                "  public override readonly string ToString() => FormattableString.Invariant("
                f"$\"({', '.join('{' + word + '}' for word in own)})\");"]

    def struct(self, token):
        c_name = token["struct"]
        name, fields = self.type_name(c_name), self.structs[c_name]
        names = {field.name for field in fields}
        is_value = (c_name not in INTERNAL and not names & PRIVATE_FIELDS and all(
            field.type not in ("bool", "void", "TerrainTileSource") for field in fields))
        lines = [*summary(token["comment"]),
                 f'[CName("{c_name}"), StructLayout(LayoutKind.Sequential)]',
                 f"{'internal' if c_name in INTERNAL else 'public'} unsafe partial struct {name}"
                 f"{f' : IEquatable<{name}>' if is_value else ''} {{"]
        lines += [line for field in fields for line in self.field(c_name, field)]
        lines += self.defaults(c_name) if self.is_sized(c_name) else []
        lines += self.value_members(c_name) if is_value else []
        if "status" in names and is_result(c_name):
            lines += ["  /// <summary>Whether there is an answer. If not, Status tells why.</summary>",
                      f"  public static implicit operator bool(in {name} answer) => "
                      "answer.Status == Status.Ok;"]
        return [*lines, "}"]

    # Functions

    def passing(self, parameter, is_destructor):
        """A parameter's declaration, what precedes the call, its argument, and what follows."""
        name, kind, stars = "@" + parameter.name, parameter.type, parameter.stars + bool(parameter.length)
        pinned, own = parameter.name + "_", self.type_name(kind).replace("void", "byte")
        if kind == "TerrainError":
            return None, "", "&error", ""
        if kind in self.handles and stars == 1 and not is_destructor:
            return (f"{own}? {name}", "", f"{name} is null ? default : {name}.Pointer",
                    f"GC.KeepAlive({name});")
        if kind in HOLDING_PROPS and parameter.is_const:
            return (f"in {HOLDING_PROPS[kind]} {name}", "",
                    f"{name}.Write(&{pinned})", f"GC.KeepAlive({name}.Props);")
        if kind == "TerrainInput":
            view = "Numbers" if parameter.name in ("xs", "ys") else "Vectors"
            return (f"in {view} {name}", f"fixed (byte* {pinned} = {name}.Column.Bytes)",
                    f"{name}.Column.At({pinned})", "")
        if kind == "TerrainOutput":
            element = "Vec3" if parameter.name == "normals" else "float"
            return (f"Span<{element}> {name}", f"fixed (void* {pinned} = {name})",
                    f"new NativeOutput {{ data = {pinned} }}", "")
        if kind == "char":
            return f"string? {name}", f"fixed (byte* {pinned} = Utf8.Of({name}))", pinned, ""
        if stars == 0 and kind in ("bool", "size_t"):
            return ((f"bool {name}", "", f"(byte)({name} ? 1 : 0)", "") if kind == "bool"
                    else (f"int {name}", "", f"(nuint){name}", ""))
        if stars == 0 or is_destructor or (kind == "void" and parameter.name == "context"):
            raw = self.raw_type(parameter)
            return f"{raw} {name}", "", name, ""
        target = (own + "*" if kind not in self.handles else "IntPtr") if stars == 2 else own
        target = "void*" if stars == 2 and kind == "void" else target
        mode = ("in" if parameter.is_const and stars == 1
                else "ref" if parameter.name in UPDATED else "out")
        if mode == "in" and self.is_sized(kind):
            pinned_or_null = f"{pinned}->size == 0 ? null : {pinned}"
            return f"in {own} {name}", f"fixed ({own}* {pinned} = &{name})", pinned_or_null, ""
        return f"{mode} {target} {name}", f"fixed ({target}* {pinned} = &{name})", pinned, ""

    def faults(self, parameter):
        """Expressions for what may be wrong with an argument, which are null if nothing is."""
        name, kind = parameter.name, parameter.type
        shown = name[0] + pascal(name)[1:]
        if kind in ("TerrainVec3", "TerrainVec3d") and not parameter.stars and not parameter.length:
            return [f'Errors.UnlessFinite("{shown}", @{name}.X, @{name}.Y, @{name}.Z)']
        if name in NOT_NEGATIVE and not parameter.stars:
            return [f'Errors.IfNegative("{shown}", @{name})']
        if parameter.is_const and self.is_sized(kind) and kind not in INTERNAL:
            return [f'Errors.IfNegative("{shown}.{pascal(field.name)}", @{name}.{pascal(field.name)})'
                    for field in self.structs[kind] if field.name in NOT_NEGATIVE]
        return []

    def function(self, token):
        name, result = token["function"], token["result"]
        parameters = [Variable.parse(text) for text in token["parameters"].split(",")
                      if text != "void"]
        ways = [self.passing(parameter, "_destroy" in name) for parameter in parameters]
        raw = ", ".join(f"{self.raw_type(each)}{'*' * bool(each.length)} @{each.name}"
                        for each in parameters)
        has_error = any(each.type == "TerrainError" for each in parameters)
        about = "map" if any(each.name == "map" and each.stars == 1 for each in parameters) else "null"
        method = pascal(name.removeprefix("terrain_").removesuffix("_with"))
        returned, outcome = {
            "void": ("void", ""),
            "const char*": ("string", "return Utf8.Read(result);"),
            "TerrainMisses": ("int", f'return Errors.Misses(result, "{method}", {about});'),
            "TerrainStatus": ("Status", "return Errors.Check(result, &error);" if has_error
                              else f'return Errors.Check(result, "{method}", {about});')}[result]
        raw_result = self.raw_type(Variable.parse(result + " result"))
        call = f"Import_{name}({', '.join(way[2] for way in ways)});"
        body = ["NativeError error;"] if has_error else []
        body += [f"{self.type_name(each.type)} {each.name}_;" for each in parameters
                 if each.type in HOLDING_PROPS and each.is_const]
        body += [] if result == "void" else [f"{raw_result} result;"]
        body += [way[1] for way in ways if way[1]]
        body += [call if result == "void" else "result = " + call]
        body += [way[3] for way in ways if way[3]]
        faults = [fault for each in parameters for fault in self.faults(each)]
        if faults and returned in ("int", "Status") and not has_error:
            body += [f'if (result == (int)Status.Invalid) Errors.Blame("{method}", {" ?? ".join(faults)});']
        body += [outcome]
        is_brief = name in BRIEF
        return [f'  [DllImport(Library, EntryPoint = "{name}", CallingConvention = CallingConvention.Cdecl)'
                f"{', SuppressGCTransition' if is_brief else ''}]",
                f"  private static extern {raw_result} Import_{name}({raw});",
                *(["  [MethodImpl(MethodImplOptions.AggressiveInlining)]"] if is_brief else []),
                f"  internal static {returned} {name}({', '.join(way[0] for way in ways if way[0])}) {{",
                *(f"    {line}" for line in body if line), "  }"]

    def text(self):
        lines = ["// <auto-generated>By generate.py, from terrain/c/*.h.</auto-generated>",
                 "#nullable enable", "using System;", "using System.Runtime.CompilerServices;",
                 "using System.Runtime.InteropServices;", "namespace TerrainQuery {"]
        for token in self.tokens:
            lines += self.enum(token) if token["constants"] else []
            lines += self.struct(token) if token["struct"] else []
        lines += ["internal static unsafe class Native {", '  private const string Library = "terrain_c";']
        lines += [line for token in self.functions.values() for line in self.function(token)]
        return "\n".join([*lines, "}", "}", ""])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(Interface().text(), "utf-8")
