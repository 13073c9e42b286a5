// Tests CHECKOUT: runs each public method of each class whose name ends in Tests. No test framework
// can be had without the network.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

static class Program
{
    public static string Checkout = "";

    static int Main(string[] arguments)
    {
        Checkout = Path.GetFullPath(arguments[0]);
        string folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;
        Directory.SetCurrentDirectory(folder);
        Directory.CreateDirectory("heightmap_data");
        File.Copy(Path.Combine(Checkout, "heightmap_data/island.png"), "heightmap_data/island.png");

        var tests = typeof(Program).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests"))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToList();
        TextWriter report = Console.Out;
        Console.SetOut(TextWriter.Null);
        int failed = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                ++failed;
                report.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
            }
        }
        report.WriteLine($"{tests.Count - failed} of {tests.Count} tests passed");
        Directory.SetCurrentDirectory(Checkout);
        Directory.Delete(folder, recursive: true);
        return failed == 0 && tests.Count > 0 ? 0 : 1;
    }
}

static class Expect
{
    public static void True(bool holds, string otherwise = "it is false")
    {
        if (!holds)
        {
            throw new Exception(otherwise);
        }
    }

    public static void Equal<T>(T actual, T expected) =>
        True(EqualityComparer<T>.Default.Equals(actual, expected), $"{actual} is not {expected}");

    public static void Same<T>(IEnumerable<T> actual, params T[] expected) =>
        True(actual.SequenceEqual(expected), $"[{string.Join(", ", actual)}] is not [{string.Join(", ", expected)}]");

    public static void Near(double actual, double expected, double tolerance = 1e-4) =>
        True(Math.Abs(actual - expected) <= tolerance, $"{actual} is not within {tolerance} of {expected}");

    public static T Throws<T>(Action call, string words = "") where T : Exception
    {
        try
        {
            call();
        }
        catch (T thrown)
        {
            True(thrown.Message.Contains(words), $"'{thrown.Message}' lacks '{words}'");
            return thrown;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }
}
