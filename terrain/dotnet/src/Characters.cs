// The character controller, balls, foot placement and resting poses.
using System;

namespace TerrainQuery
{
    /// <summary>What a character meets besides the terrain.</summary>
    public struct TerrainEnvironment
    {
        public Props? Props;
        public double? WaterLevel;

        internal readonly unsafe NativeEnvironment* Write(NativeEnvironment* native)
        {
            *native = new()
            {
                size = (uint)sizeof(NativeEnvironment),
                has_water = WaterLevel.HasValue ? 1 : 0,
                water_level = WaterLevel.GetValueOrDefault(),
                props = Props?.Pointer ?? default,
            };
            return native;
        }
    }

    public unsafe partial struct CharacterState
    {
        /// <summary>The length of a state to hash, send or store.</summary>
        public static int ByteCount => sizeof(CharacterBytes);

        /// <summary>Equal states have equal bytes, on every machine and in C++.</summary>
        public readonly void ToBytes(Span<byte> bytes)
        {
            Native.terrain_character_to_bytes(this, out CharacterBytes all);
            new Span<byte>(&all, ByteCount).CopyTo(bytes);
        }

        /// <summary>Throws if no state gives these bytes.</summary>
        public static CharacterState FromBytes(ReadOnlySpan<byte> bytes)
        {
            if (bytes.Length != ByteCount)
            {
                throw new ArgumentException($"A state has {ByteCount} bytes, and not {bytes.Length}.", nameof(bytes));
            }
            CharacterState state = default;
            Native.terrain_character_from_bytes(System.Runtime.InteropServices.MemoryMarshal.Read<CharacterBytes>(bytes), ref state);
            return state;
        }
    }

    public sealed unsafe partial class TerrainMap
    {
        /// <summary>A character at rest on the ground at (x, y). Its Status tells if there is no ground there.</summary>
        public CharacterState PlaceCharacter(double x, double y, in CharacterSettings settings = default, in TerrainEnvironment environment = default)
        {
            CharacterState state = default;
            try
            {
                Native.terrain_place_character_with(this, settings, x, y, environment, ref state);
                return state;
            }
            catch (TerrainException)
            {
                // This throws the same error with its cause.
                Native.terrain_check_character_with(this, settings, state, default, 0, environment);
                throw;
            }
        }

        /// <summary>Moves it on by dt seconds. The planes come from the game's own collision, for this step.</summary>
        public Status MoveCharacter(ref CharacterState state, CharacterInput input, double dt, in CharacterSettings settings = default, in TerrainEnvironment environment = default, ReadOnlySpan<ContactPlane> planes = default)
        {
            fixed (ContactPlane* first = planes)
            {
                input.planes = first;
                input.plane_count = (uint)planes.Length;
                try
                {
                    return Native.terrain_move_character_with(this, settings, ref state, input, dt, environment);
                }
                catch (TerrainException)
                {
                    // This throws the same error with its cause.
                    Native.terrain_check_character_with(this, settings, state, input, dt, environment);
                    throw;
                }
            }
        }

        /// <summary>The same for many, counting those whose Status is not Ok. Threads may step disjoint spans at once.</summary>
        public int MoveCharacters(Span<CharacterState> states, ReadOnlySpan<CharacterInput> inputs, double dt, in CharacterSettings settings = default, in TerrainEnvironment environment = default) =>
            Native.terrain_move_characters_with(this, settings, Arrays.Count(states.Length, inputs.Length), ref states.First(), inputs.First(), dt, environment);

        /// <summary>A ball that bounces, rolls and comes to rest.</summary>
        public Status MoveBall(ref BallState state, double dt, in BallSettings settings = default, Props? props = null)
        {
            try
            {
                return Native.terrain_move_ball(this, settings, ref state, dt, props);
            }
            catch (TerrainException)
            {
                // This throws the same error with its cause.
                Native.terrain_check_ball(this, settings, state, dt, props);
                throw;
            }
        }

        public int MoveBalls(Span<BallState> states, double dt, in BallSettings settings = default, Props? props = null) =>
            Native.terrain_move_balls(this, settings, states.Length, ref states.First(), dt, props);

        /// <summary>The soles are in the world, as animated on a level floor through the position.</summary>
        public Status PlaceFeet(Vec3d position, ReadOnlySpan<Vec3d> soles, Span<Foothold> footholds, out float pelvisDrop, in FootOptions options = default) =>
            Native.terrain_place_feet(this, position, Arrays.Count(soles.Length, footholds.Length), soles.First(), options, out footholds.First(), out pelvisDrop);

        /// <summary>
        /// How a vehicle or an animal rests over (x, y). Its contacts, up to 32, are offsets from its origin, with
        /// the body level and turned to the heading. The gaps receive each one's height over the ground.
        /// </summary>
        public RestingPose RestingPoseAt(double x, double y, Vec3d heading, ReadOnlySpan<Vec3> contacts, in PoseOptions options = default, Span<float> gaps = default)
        {
            PoseOptions all = options.OrDefaults;
            fixed (float* each = &gaps.Optional(contacts.Length))
            {
                all.gaps = each;
                Native.terrain_resting_pose(this, x, y, heading, contacts.Length, contacts.First(), all, out RestingPose pose);
                return pose;
            }
        }
    }
}
