// Plays match.txt's frames with rollbacks, prints each input, and learns the match.
using System;
using System.Globalization;
using System.IO;
using Sparring;

static class Drive
{
    static void Refuse(byte[] bytes, string why)
    {
        try { new Ghost(bytes); }
        catch (SparringException error) when (error.Message.Contains(why)) { return; }
        throw new Exception("it was opened");
    }

    static void Show(Fighter fighter, string line)
    {
        string[] values = line.Split('\t');
        Field[] fields = { Field.X, Field.Facing, Field.Pain, Field.Lives };
        for (int at = 0; at < fields.Length; at++) fighter[fields[at]] = double.Parse(values[at + 1]);
        if (values[0] == "hurt") fighter.State = State.Hurt;
        else fighter.SetName(Field.State, values[0].ToUpperInvariant());
    }

    static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        byte[] bytes = File.ReadAllBytes("ghost.flat");
        Refuse(new ArraySegment<byte>(bytes, 0, bytes.Length - 8).ToArray(), "damaged");
        Refuse(File.ReadAllBytes("other.flat"), "another game");
        var ghost = new Ghost(bytes);
        var player = new Player(ghost, seed: 5, counter: 60, reaction: 2, slips: 10, even: true);
        var match = new Match(77);
        var frame = new Frame { Stage = Stage.Pier };
        string[] lines = File.ReadAllLines("match.txt");
        Buttons buttons = 0;
        using (var packed = new BinaryWriter(File.Create("given.frames")))
            for (int number = 0; number < lines.Length / 2; number++)
            {
                Show(frame.Own, lines[2 * number]);
                Show(frame.Opponent, lines[2 * number + 1]);
                match.Add(frame, buttons, player[Axis.StickX]);
                frame.WriteTo(packed);
                if (number % 50 == 0)
                {
                    long[] saved = player.Save();
                    match.Add(frame, player.Play(new Frame()), 1);
                    match.Truncate(number + 1);
                    player.Restore(saved);
                    GC.Collect();
                }
                buttons = player.Play(frame);
                Console.WriteLine($"{(uint)buttons} {player[Axis.StickX]}");
            }
        File.WriteAllBytes("learned.flat", ghost.Learn(match, "Zoë"));
    }
}
