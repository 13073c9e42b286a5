// The package against the C headers, as the C compiler reads them.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;
using TerrainQuery;

static class DeclarationTests
{
    static string TextOf(string folder, string pattern) =>
        string.Concat(Directory.GetFiles(Path.Combine(Program.Checkout, folder), pattern).Select(File.ReadAllText));

    static string Headers => TextOf("terrain/include/terrain/c", "*.h");

    static string InC(Type type, string field) =>
        type == typeof(Triangle) && field.Length == 1
            ? $"corners[{field[0] - 'A'}]"
            : Regex.Replace(field, "(?<=.)([A-Z])", "_$1").ToLowerInvariant();

    public static void EveryStructHasTheSizeAndTheOffsetsThatItHasInC()
    {
        var source = new StringBuilder("#include <terrain/terrain.h>\n");
        int structs = 0;
        foreach (Type type in typeof(TerrainMap).Assembly.GetTypes())
        {
            var tag = type.CustomAttributes.FirstOrDefault(each => each.AttributeType.Name == "CNameAttribute");
            if (tag?.ConstructorArguments[0].Value is not string name)
            {
                continue;
            }
            ++structs;
            source.Append($"_Static_assert(sizeof({name}) == {Marshal.SizeOf(type)}, \"{name}\");\n");
            foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
            {
                // Those that end in an underscore are the later elements of an array.
                if (!field.Name.EndsWith("_"))
                {
                    source.Append($"_Static_assert(offsetof({name}, {InC(type, field.Name)}) == " +
                                  $"{Marshal.OffsetOf(type, field.Name)}, \"{name}.{field.Name}\");\n");
                }
            }
        }
        Expect.Equal(structs, Regex.Matches(Headers, @"typedef struct \w+ \{").Count);

        File.WriteAllText("layouts.c", source.ToString());
        using Process compiler = Process.Start("cc", $"-std=c11 -fsyntax-only -I\"{Program.Checkout}/terrain/include\" layouts.c");
        compiler.WaitForExit();
        Expect.Equal(compiler.ExitCode, 0);
    }

    public static void EveryFunctionIsInTheLibrary() =>
        Marshal.PrelinkAll(typeof(TerrainMap).Assembly.GetType("TerrainQuery.Native", throwOnError: true)!);

    public static void EveryFunctionIsOfferedItselfOrInItsFormWithOptions()
    {
        string package = TextOf("terrain/dotnet/src", "*.cs");
        Expect.Same(Regex.Matches(Headers, @"\s(terrain_(?!init_)\w+)\((?!`)").Select(found => found.Groups[1].Value)
            .Where(function => !Regex.IsMatch(package, $@"Native\.{function}(_with)?\(")));
    }
}
