using System;
using System.Collections.Generic;

namespace TerrainQuery
{
    public partial struct CrowdMember
    {
        /// <summary>Sends it to a place, and no longer along a flow field.</summary>
        public void GoTo(Vec3d goal) => (Goal, HasGoal, field) = (goal, true, default);

        /// <summary>Leaves it with no orders.</summary>
        public void Stop() => (HasGoal, field) = (false, default);
    }

    /// <summary>A crowd that keeps apart and takes turns at gaps. A member whose Speed is 0 is never steered.</summary>
    public sealed class CrowdSteering : TerrainHandle
    {
        /// <summary>A member holds only a field's address, so the fields are kept alive here.</summary>
        private readonly Dictionary<IntPtr, FlowField> fields = new();

        public CrowdSteering(WalkableGround ground, int capacity, in CrowdSettings settings = default)
            : base(Make(ground, capacity, settings), ground) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_crowd_steering(made);

        private static IntPtr Make(WalkableGround ground, int capacity, in CrowdSettings settings)
        {
            Native.terrain_make_crowd_steering(ground, capacity, settings, out IntPtr made);
            return made;
        }

        /// <summary>Sends a member along a field, which this crowd then keeps until the field is disposed of.</summary>
        public void Follow(ref CrowdMember member, FlowField field)
        {
            member.field = field.Pointer;
            fields[member.field] = field;
        }

        /// <summary>Steers and moves everyone for a dt from 0 to 1, and counts the members that are lost.</summary>
        public int Step(Span<CharacterState> states, Span<CrowdMember> members, double dt)
        {
            CheckFields(members);
            return Native.terrain_step_crowd(this, Arrays.Count(states.Length, members.Length), ref states.First(), ref members.First(), dt);
        }

        /// <summary>Only sets each input's velocity, for <c>MoveCharacters</c>.</summary>
        public int Steer(ReadOnlySpan<CharacterState> states, Span<CrowdMember> members, Span<CharacterInput> inputs, double dt)
        {
            CheckFields(members);
            return Native.terrain_steer_crowd(this, Arrays.Count(states.Length, members.Length, inputs.Length), states.First(), ref members.First(), ref inputs.First(), dt);
        }

        private void CheckFields(Span<CrowdMember> members)
        {
            IntPtr last = default;
            for (int index = 0; index < members.Length; ++index)
            {
                IntPtr address = members[index].field;
                if (address != default && address != last && (!fields.TryGetValue(address, out FlowField field) || field.IsDisposed))
                {
                    throw new InvalidOperationException($"Member {index} follows a flow field that is disposed of, or that only another crowd was given.");
                }
                last = address;
            }
        }
    }
}
